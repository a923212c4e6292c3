// Children that are strings become text nodes, so a user's words are never read as markup.
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export const byId = (id) => document.getElementById(id);

// For a message from Django's catalog, whose `gettext` and `interpolate` are globals.
export const filled = (message, values) => interpolate(message, values, true);

export const announce = (what, detail) => document.dispatchEvent(new CustomEvent(`lexweave:${what}`, { detail }));

export const choice = (label, onclick) => element("button", { type: "button", className: "secondary", onclick }, label);
