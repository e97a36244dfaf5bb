// The post-edit box. It is a plain text box over a copy of its text, in which tags and placeholders show as tokens.

import { h, typeInto } from "../shared/dom.js";
import { settings } from "../shared/settings.js";
import { button, keyed } from "../shared/widgets.js";

// Where `tokens` stand in `text`, in UTF-16 units.
function findTokens(text, tokens) {
  if (!tokens.length) return [];
  const longestFirst = [...new Set(tokens)].sort((one, other) => other.length - one.length);
  const pattern = new RegExp(longestFirst.map((token) => token.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|"), "g");
  return [...text.matchAll(pattern)].map(({ 0: token, index }) => ({ token, start: index, end: index + token.length }));
}

function backdrop(text, found) {
  const parts = found.map(({ token, start }, index) => [
    text.slice(found[index - 1]?.end ?? 0, start),
    h("span", { class: "qe-token" }, token),
  ]);
  return [parts, text.slice(found.at(-1)?.end ?? 0), "\n"];
}

// Backspace or Delete at a token's edge takes all of it.
function deleteWhole(event, found) {
  const box = event.target;
  const edge = { Backspace: "end", Delete: "start" }[event.key];
  const token = box.selectionStart === box.selectionEnd && found.find((each) => each[edge] === box.selectionStart);
  if (token) box.setSelectionRange(token.start, token.end);
}

// Put a token at the caret, and take it from where it `stands`, if anywhere. One Ctrl+Z takes back both.
function putAtCaret(token, stands, found) {
  const box = document.getElementById("qe-post-edit");
  const caret =
    found.find(({ start, end }) => start < box.selectionEnd && box.selectionEnd < end)?.end ?? box.selectionEnd;
  if (!stands) typeInto(box, caret, caret, token);
  else if (caret >= stands.end) typeInto(box, stands.start, caret, box.value.slice(stands.end, caret) + token);
  else typeInto(box, caret, stands.end, token + box.value.slice(caret, stands.start));
}

// A button for each of the source's tags and placeholders.
function tokenButtons(wanted, found) {
  const buttons = wanted.map((token, index) => {
    const earlier = wanted.slice(0, index).filter((each) => each === token).length;
    const stands = found.filter((each) => each.token === token)[earlier];
    return button([h("bdi", { dir: "ltr" }, token), !stands && " missing"], () => putAtCaret(token, stands, found), {
      class: stands ? "qe-token" : "qe-token qe-missing",
      "aria-label": stands ? `Move ${token} to the cursor` : `Put ${token} back at the cursor`,
      onmousedown: (event) => event.preventDefault(),
    });
  });
  return h(
    "div",
    { class: "qe-row qe-tokens" },
    buttons,
    h("span", { class: "qe-quiet" }, "Press one to put it at the cursor."),
  );
}

// `handlers` are those of the text box.
export function editor({ record, review, markup, directions }, handlers) {
  const text = (review.post_edit ?? record.translation).replace(/\r\n?/g, "\n");
  const found = findTokens(
    text,
    [...markup.source, ...markup.translation].map((each) => each.text),
  );
  const wanted = markup.source.filter((each) => each.movable).map((each) => each.text);
  const dir = record.translation ? directions.translation : "auto";
  return [
    h("label", { class: "qe-quiet", for: "qe-post-edit" }, keyed("Post-edit", "e")),
    h(
      "div",
      { class: "qe-editor", lang: record.target_language },
      h("div", { "aria-hidden": "true", dir }, backdrop(text, found)),
      h("textarea", {
        id: "qe-post-edit",
        dir,
        rows: 1,
        maxlength: settings().limits.characters,
        value: text,
        onkeydown: (event) => deleteWhole(event, found),
        ...handlers,
      }),
    ),
    wanted.length > 0 && tokenButtons(wanted, found),
  ];
}
