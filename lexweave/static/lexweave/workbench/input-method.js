// A Chinese input method takes keys before the page can act on them, and writes wide marks for the plain ones.
const TAKEN_KEY = 229;

// The key that begins a composition lacks `isComposing`, and in Safari so does the one that ends it.
export const isForInputMethod = ({ isComposing, keyCode }) => isComposing || keyCode === TAKEN_KEY;

// `listener` gets the plain mark when the box holds nothing but its wide form, such as "。" for ".".
export function onWideMark(input, listener) {
  function check({ isComposing }) {
    const plain = input.value.replace("。", ".").normalize("NFKC");
    if (!isComposing && plain !== input.value && /^[^\p{L}\p{N}]$/u.test(plain)) listener(plain);
  }
  input.addEventListener("input", check);
  input.addEventListener("compositionend", check);
}
