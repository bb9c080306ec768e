/* Open a picture's link in a dialog, with its caption. */
(() => {
  const ZOOM_STEP = 2;
  const LEAST_TOP_ZOOM = 4;
  const PAN_PIXELS = 80;
  const DRAG_PIXELS = 4; // A pointer that moves less than this has clicked.
  const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };

  const isPlain = (click) => !(click.ctrlKey || click.metaKey || click.shiftKey || click.altKey);

  function captionOf(picture) {
    const caption = picture.closest("figure")?.querySelector("figcaption")?.cloneNode(true);
    caption?.querySelectorAll(".headerlink").forEach((link) => link.remove());
    caption?.querySelectorAll("[id]").forEach((element) => element.removeAttribute("id"));
    return caption ? [caption] : [];
  }

  /* The original. What the page has loaded is shown until that arrives. */
  function imageOf(link, picture) {
    const image = make("img", { src: picture.currentSrc || link.href, alt: picture.alt, draggable: false });
    const takeShape = ({ naturalWidth, naturalHeight }) =>
      image.style.setProperty("--aspect", naturalWidth / naturalHeight || picture.width / picture.height || 1);
    takeShape(picture);
    const original = make("img", { src: link.href });
    original.onload = () => {
      image.src = link.href;
      takeShape(original);
    };
    return image;
  }

  /* Returns a function that multiplies the zoom. At a zoom of 1 the picture just fits the view. */
  function zoomer(view, image, zoomIn, zoomOut) {
    let zoom = 1;
    return (factor, point) => {
      const frame = view.getBoundingClientRect();
      const { x, y } = point ?? { x: frame.x + frame.width / 2, y: frame.y + frame.height / 2 };
      const before = image.getBoundingClientRect();
      const top = Math.max(LEAST_TOP_ZOOM, (ZOOM_STEP * image.naturalWidth * zoom) / before.width || 0);
      zoom = Math.max(1, Math.min(top, zoom * factor));
      image.style.setProperty("--zoom", zoom);
      view.classList.toggle("bp-zoomed", zoom > 1);
      // A button that was really disabled would lose the focus.
      zoomIn.setAttribute("aria-disabled", zoom === top);
      zoomOut.setAttribute("aria-disabled", zoom === 1);
      // Keep the same part of the picture under the point.
      const after = image.getBoundingClientRect();
      const growth = after.width / before.width;
      view.scrollBy(after.x + (x - before.x) * growth - x, after.y + (y - before.y) * growth - y);
    };
  }

  /* A mouse drags the picture, as a finger does anyway. The click that ends a drag is ignored. */
  function panByMouse(view, image) {
    let last;
    let distance = 0;
    view.onpointerdown = (event) => {
      distance = 0;
      if (event.pointerType !== "mouse" || event.button || event.target !== image) return;
      last = event;
      image.setPointerCapture(event.pointerId);
    };
    image.onpointermove = (event) => {
      if (!image.hasPointerCapture(event.pointerId) || event.pointerType !== "mouse") return;
      const [left, top] = [last.x - event.x, last.y - event.y];
      view.scrollBy(left, top);
      distance += Math.hypot(left, top);
      last = event;
    };
    view.onclick = (event) => {
      if (distance > DRAG_PIXELS) event.stopPropagation();
    };
  }

  /* The dialog is an entry in the history, so that Back closes it and stays on the page. */
  function show(dialog) {
    const remove = () => {
      removeEventListener("popstate", remove);
      dialog.onclose = null;
      dialog.close();
      dialog.remove();
    };
    history.pushState(null, "");
    addEventListener("popstate", remove);
    dialog.onclose = () => history.back();
    document.body.append(dialog);
    dialog.showModal();
    return remove;
  }

  function enlarge(link, picture) {
    const labels = JSON.parse(document.getElementById("bp-labels").textContent);
    const image = imageOf(link, picture);
    const view = make("div", { className: "bp-enlarged-view", tabIndex: 0 }, image);
    const zoomOut = make("button", { onclick: () => zoomBy(1 / ZOOM_STEP) }, labels.zoomOut);
    const zoomIn = make("button", { onclick: () => zoomBy(ZOOM_STEP) }, labels.zoomIn);
    const close = make("button", { autofocus: true, onclick: () => dialog.close() }, labels.close);
    const dialog = make(
      "dialog",
      { className: "bp-enlarged", ariaLabel: labels.enlarge },
      make("div", { className: "bp-enlarged-bar" }, zoomOut, zoomIn, close),
      make("figure", {}, view, ...captionOf(picture)),
    );
    dialog.classList.toggle("bp-dark", picture.classList.contains("only-dark"));
    const zoomBy = zoomer(view, image, zoomIn, zoomOut);
    const remove = show(dialog);
    zoomBy(1);
    panByMouse(view, image);

    dialog.onkeydown = (event) => {
      const factor = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP, 0: 0 }[event.key];
      const direction = !event.target.closest("figcaption") && DIRECTIONS[event.key];
      if (event.ctrlKey || event.metaKey || event.altKey || (factor === undefined && !direction)) return;
      event.preventDefault();
      event.stopPropagation(); // Sphinx may turn the page at an arrow key.
      if (direction) view.scrollBy(...direction.map((step) => step * PAN_PIXELS));
      else zoomBy(factor);
    };
    dialog.onclick = (event) => {
      const followed = event.target.closest("a[href]");
      if (event.target === image) zoomBy(view.classList.contains("bp-zoomed") ? 0 : ZOOM_STEP, event);
      else if (event.target === view) dialog.close();
      else if (followed && isPlain(event) && !followed.target && !followed.hasAttribute("download")) {
        event.preventDefault();
        remove();
        location.replace(followed.href); // In place of the dialog's entry.
      }
    };
  }

  document.addEventListener("click", (event) => {
    const link = event.target.closest?.("a[href]");
    const picture = document.getElementById("bp-labels") && link?.querySelector("img");
    if (picture && picture.src === link.href && isPlain(event) && !event.defaultPrevented) {
      event.preventDefault();
      enlarge(link, picture);
    }
  });
})();
