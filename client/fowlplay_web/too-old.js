// Tells an old browser why the page cannot work. It is no module, so that any browser can run it.
// With its elements gone, main.js stops at once.
if (!("hasOwn" in Object && window.HTMLDialogElement && CSS.supports("height", "1dvh"))) {
  document.body.innerHTML =
    '<p class="card">This browser is too old for Fowlplay. It needs Safari 15.4 (iOS 15.4),' +
    " Chrome 108 or Firefox 121, or a newer one.</p>";
}
