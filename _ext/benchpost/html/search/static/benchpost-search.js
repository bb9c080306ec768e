/* Open the search from any page. The engine is fetched when it is first wanted. */
var BenchpostSearch = (() => {
  const root = new URL("..", document.currentScript.src);
  const labels = JSON.parse(document.getElementById("bp-labels").textContent);
  const ownPage = document.querySelector(".bp-search");
  const sidebar = document.querySelector("form.sidebar-search-container");
  let dialog, engine;

  const make = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };

  const run = (path) =>
    new Promise((resolve, reject) => {
      const script = make("script", { src: new URL(path, root), charset: "utf-8" });
      Object.assign(script, { onload: resolve, onerror: reject });
      document.head.append(script);
    });

  async function loadEngine() {
    if (!("stopwords" in window)) await run("_static/language_data.js");
    await run("_search/engine.js");
  }

  /* `box` holds a form, a status line and, last, the place for results. */
  function connect(box) {
    const input = box.querySelector("input");
    const update = async () => {
      try {
        engine ??= loadEngine();
        await engine.catch((error) => ((engine = null), Promise.reject(error)));
        await BenchpostSearch.show(box, input.value);
      } catch (error) {
        box.querySelector("[role=status]").textContent = labels.failed;
        delete box.dataset.query;
        console.error(error);
      }
    };
    let timer;
    input.oninput = () => {
      clearTimeout(timer);
      timer = setTimeout(update, 120);
      if (box === ownPage) history.replaceState(null, "", `?q=${encodeURIComponent(input.value)}`);
    };
    box.onkeydown = (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!step || event.isComposing) return;
      const stops = [input, ...box.lastElementChild.querySelectorAll("a, button")];
      stops[stops.indexOf(document.activeElement) + step]?.focus();
      event.preventDefault();
    };
    return update;
  }

  function makeDialog() {
    const field = { type: "search", name: "q", ariaLabel: labels.words, placeholder: labels.search };
    const input = make("input", { ...field, autocapitalize: "off", autocomplete: "off" });
    const close = make("button", { type: "button", onclick: () => dialog.close() }, labels.close);
    const box = make(
      "div",
      { className: "bp-search" },
      make("form", { action: sidebar?.action ?? "" }, close, input), // Tab leads from the field to a result.
      make("p", { role: "status" }, labels.hint),
      make("div"),
    );
    dialog = make("dialog", { className: "bp-search-dialog", ariaLabel: labels.search }, box);
    dialog.onclick = ({ target }) => {
      if (target === dialog || target.closest("a")) dialog.close();
    };
    // In a search field, the first Escape would only clear the text.
    dialog.onkeydown = (event) => {
      if (event.key !== "Escape" || event.isComposing) return;
      event.preventDefault();
      dialog.close();
    };
    document.body.append(dialog);
    connect(box);
  }

  function open(text) {
    if (!ownPage && !dialog) makeDialog();
    const drawer = document.getElementById("__navigation");
    if (drawer) drawer.checked = false;
    if (dialog && !dialog.open) dialog.showModal();
    const input = (ownPage ?? dialog).querySelector("input");
    input.focus();
    if (text) input.value = text;
    else input.select();
    input.oninput();
  }

  if (ownPage) {
    const input = ownPage.querySelector("input");
    input.value = new URLSearchParams(location.search).get("q") ?? "";
    input.focus();
    connect(ownPage)();
  }

  // Tabbing through the sidebar's field must not open anything.
  const field = sidebar?.querySelector("input[name=q]");
  const handOver = (event) => {
    if (event.isComposing) return;
    open(field.value);
    field.value = "";
  };
  for (const name of ["click", "input", "compositionend"]) field?.addEventListener(name, handOver);

  const button = { className: "bp-search-button", ariaLabel: labels.search, onclick: () => open() };
  document.querySelector(".mobile-header .header-right")?.prepend(make("button", button));

  const onSlash = (event) => {
    const { target } = event;
    const isField = target.isContentEditable || target.matches("input, textarea, select");
    const isTyping = isField && !target.closest("dialog:not([open])"); // It keeps the focus a moment.
    const isWanted = DOCUMENTATION_OPTIONS.ENABLE_SEARCH_SHORTCUTS && !event.ctrlKey && !event.metaKey;
    if (event.key !== "/" || isTyping || !isWanted) return;
    event.preventDefault();
    event.stopPropagation(); // Sphinx would move to the sidebar's field.
    open();
  };
  document.addEventListener("keydown", onSlash, true);

  return { root, labels, make, run };
})();
