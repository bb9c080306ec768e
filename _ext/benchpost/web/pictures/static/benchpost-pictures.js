/* Open a picture's link in a dialog, with its caption. */
(() => {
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
    original.onload = () => (image.src = link.href);
    const isDark = picture.classList.contains("only-dark");
    const view = make("div", { className: "bp-enlarged-view", tabIndex: 0 }, image);
    const zoom = make("button", { ariaPressed: "false" }, labels.actualSize);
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
      const least = link.href.endsWith(".svg") ? 2 * image.width : 0; // A drawing has no limit.
      image.style.width = isZoomed ? `${Math.max(original.naturalWidth, least) || image.width}px` : "";
      zoom.ariaPressed = String(isZoomed);
      view.classList.toggle("bp-zoomed", isZoomed);
      view.scrollTo(x * image.width - view.clientWidth / 2, y * image.height - view.clientHeight / 2);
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
