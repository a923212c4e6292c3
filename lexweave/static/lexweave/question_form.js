// Shows only the fields that the chosen kind and parent need. A hidden field is disabled, so it is not sent.

const form = document.getElementById("question-form");

function show(element, isShown) {
  element.hidden = !isShown;
  for (const input of element.querySelectorAll("input, textarea")) input.disabled = !isShown;
}

function update() {
  for (const input of form.querySelectorAll("[data-kinds]")) {
    show(input.closest(".field"), input.dataset.kinds.split(" ").includes(form.elements.kind.value));
  }
  const parent = form.elements.parent?.value;
  for (const tick of form.querySelectorAll("[name=applies_after]")) {
    show(tick.closest("div"), tick.value.startsWith(`${parent}-`));
    tick.closest(".field").hidden = !parent;
  }
}

form.addEventListener("change", update);
// Going back restores the fields' values only after this script has run.
window.addEventListener("pageshow", update);
update();
