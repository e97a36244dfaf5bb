// What the server says of itself, in the masthead. It is there by the time that a tab is drawn.

let parsed;

export function settings() {
  parsed ??= JSON.parse(document.querySelector("[data-settings]").dataset.settings);
  return parsed;
}
