// Closes menus and drawers when they are done with. They open and close without JavaScript too.

const openMenus = () => document.querySelectorAll(".menu[open]");

document.addEventListener("click", ({ target }) => {
  const chosen = target.closest(".menu-items :is(a, button)");
  for (const menu of openMenus()) if (chosen || !menu.contains(target)) menu.open = false;
  target.closest("a[href]")?.closest(".drawer:popover-open")?.hidePopover();
});

document.addEventListener("focusin", ({ target }) => {
  for (const menu of openMenus()) if (!target.contains(menu) && !menu.contains(target)) menu.open = false;
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  for (const menu of openMenus()) {
    if (menu.contains(document.activeElement)) menu.querySelector("summary").focus();
    menu.open = false;
  }
});
