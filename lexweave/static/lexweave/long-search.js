// A text that is too long for exact search goes to Find. It is posted, since facts must not stand in an address.
import { byId, element } from "./elements.js";

const form = document.querySelector("form.search");
const closest = byId("closest");
const box = form.elements.q;
const longest = box.maxLength;

// The browser would cut pasted facts without a word.
box.removeAttribute("maxlength");

form.addEventListener("submit", (event) => {
  if (box.value.length <= longest) return;
  event.preventDefault();
  const posted = element("form", { method: "post", action: closest.dataset.action });
  for (const [name, value] of new FormData(form)) {
    posted.append(element("input", { type: "hidden", name, value }));
  }
  posted.append(closest.querySelector("[name=csrfmiddlewaretoken]").cloneNode());
  document.body.append(posted);
  posted.submit();
});
