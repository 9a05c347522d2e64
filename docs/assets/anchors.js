// The theme opens a fold, and closes search, when the address comes to name a heading.
// A link to where the reader already is changes no address, though the fold may have been closed since.
document.addEventListener("click", ({ target }) => {
  if (location.hash && target.closest("a")?.href === location.href) dispatchEvent(new HashChangeEvent("hashchange"));
});
