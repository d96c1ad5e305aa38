// The preview dialog and the notice, which every page of the workbench shares.
{
  const dialog = document.getElementById("dialog");
  const notice = document.getElementById("notice");
  const toasts = [notice, document.getElementById("trouble")];
  const NOTICE_MILLISECONDS = 12000;
  let timer;

  // htmx would copy the style of a resized text area to its replacement, which the CSP forbids.
  htmx.config.attributesToSettle = [];

  // An open dialog makes the rest of the page inert, so messages must move in with it.
  dialog.addEventListener("close", () => {
    dialog.after(...toasts);
    dialog.firstElementChild.replaceChildren();
  });

  document.addEventListener("htmx:afterSwap", ({ target }) => {
    if (target.id === "dialog-body" && !dialog.open) {
      notice.replaceChildren();
      dialog.append(...toasts);
      dialog.showModal();
    } else if (target === notice) {
      clearTimeout(timer);
      if (notice.querySelector(".success")) {
        // The message that the page came with is about an earlier change.
        for (const message of document.querySelectorAll('main > .notice[role="status"]')) message.remove();
        dialog.close();
        timer = setTimeout(() => notice.matches(":hover, :focus-within") || notice.replaceChildren(), NOTICE_MILLISECONDS);
      }
    }
  });

  // htmx loses the answer to a link or a button that is replaced while it waits.
  document.addEventListener("htmx:beforeSwap", ({ target, detail }) => {
    if (target.id === "refresh" && document.querySelector(".workbench .htmx-request:not(#refresh)")) {
      detail.shouldSwap = false;
      htmx.trigger(target, "postponed");
    }
  });

  // Options are taken out of the menu, since Safari shows hidden ones.
  const allOptions = new WeakMap();
  document.addEventListener("input", ({ target }) => {
    const menu = target.dataset.filters && document.getElementById(target.dataset.filters);
    if (!menu) return;
    if (!allOptions.has(menu)) allOptions.set(menu, [...menu.options]);
    const words = target.value.toLowerCase().split(/\s+/);
    const fits = (option) => words.every((word) => `${option.text} ${option.value}`.toLowerCase().includes(word));
    const chosen = menu.value;
    const found = allOptions.get(menu).filter(fits);
    menu.replaceChildren(...found);
    menu.selectedIndex = Math.max(0, found.findIndex((option) => option.value === chosen));
    menu.setCustomValidity(found.length ? "" : "No title has these words.");
  });

  document.addEventListener("click", ({ target }) => {
    if (target.dataset.do === "dismiss") notice.replaceChildren();
    if (target.dataset.do === "close") dialog.open ? dialog.close() : history.back();
  });
}
