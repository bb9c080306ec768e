/* Open a picture's link in a dialog, with its caption. */
(() => {
  const ZOOM = 2.5;
  const PHONE_WIDTH = 600;

  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };

  function captionOf(picture) {
    const caption = picture.closest("figure")?.querySelector("figcaption")?.cloneNode(true);
    caption?.querySelectorAll(".headerlink").forEach((link) => link.remove());
    caption?.querySelectorAll("[id]").forEach((element) => element.removeAttribute("id"));
    return caption ? [caption] : [];
  }

  function enlarge(link, picture) {
    const labels = JSON.parse(document.getElementById("bp-labels").textContent);
    // What the page has loaded is shown until the original arrives.
    const image = make("img", { src: picture.currentSrc || link.href, alt: picture.alt });
    const original = make("img", { src: link.href });
    const isDrawing = /\.svg$/i.test(link.pathname);
    image.classList.toggle("bp-scalable", isDrawing);
    const isDark = picture.classList.contains("only-dark");
    const view = make("div", { className: "bp-enlarged-view", tabIndex: 0 }, image);
    const zoom = make("button", { ariaPressed: "false" }, labels.zoom);
    const close = make("button", { autofocus: true }, labels.close);
    const dialog = make(
      "dialog",
      { className: isDark ? "bp-enlarged bp-dark" : "bp-enlarged", ariaLabel: labels.enlarge },
      make("div", { className: "bp-enlarged-bar" }, zoom, close),
      make("figure", {}, view, ...captionOf(picture)),
    );

    /* Keeps the point at these shares of the width and height in the middle. */
    const toggleSize = (x = 0.5, y = 0.5) => {
      const isZoomed = zoom.ariaPressed !== "true";
      const sharpest = isDrawing ? Infinity : original.naturalWidth || Infinity;
      image.style.width = isZoomed ? `${Math.min(sharpest, ZOOM * image.width)}px` : "";
      zoom.ariaPressed = String(isZoomed);
      view.classList.toggle("bp-zoomed", isZoomed);
      view.scrollTo(x * image.width - view.clientWidth / 2, y * image.height - view.clientHeight / 2);
    };
    original.onload = async () => {
      image.src = link.href;
      await image.decode();
      // On a phone, the whole screen is hardly wider than the page's column.
      const isNoLarger = innerWidth < Math.min(PHONE_WIDTH, 1.25 * picture.width);
      if (isNoLarger && zoom.ariaPressed !== "true") toggleSize(0, 0);
    };
    dialog.onclick = ({ target, offsetX, offsetY }) => {
      if (target === zoom) toggleSize();
      else if (target === image) toggleSize(offsetX / image.width, offsetY / image.height);
      else if (target.closest("a") || !target.closest("figcaption")) dialog.close();
    };
    dialog.onclose = () => dialog.remove();
    document.body.append(dialog);
    dialog.showModal();
  }

  document.addEventListener("click", (event) => {
    const link = event.target.closest?.("a[href]");
    const picture = document.getElementById("bp-labels") && link?.querySelector("img");
    const isPlain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
    if (picture && picture.src === link.href && isPlain && !event.defaultPrevented) {
      event.preventDefault();
      enlarge(link, picture);
    }
  });
})();
