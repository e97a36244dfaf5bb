// Applying a suggested edit to a text that may have been typed in since it was checked.

// How many characters two texts share at their start, and then at their end.
function sharedEnds(one, other) {
  const most = Math.min(one.length, other.length);
  let [head, tail] = [0, 0];
  while (head < most && one[head] === other[head]) head++;
  while (head + tail < most && one.at(-1 - tail) === other.at(-1 - tail)) tail++;
  return [head, tail];
}

const isLetter = (character) => /[\p{L}\p{N}\p{M}]/u.test(character ?? "");

// `edit` counts code points of `checked`. The answer counts UTF-16 units of `typed`, or is null if the two collide.
export function placeEdit(checked, typed, edit) {
  const characters = (parts) => [...parts.join("").replace(/\r\n?/g, "\n")]; // line ends as a text box has them
  const points = [...checked];
  const [old, now] = [characters(points), [...typed]];
  const fixed = characters([...points.slice(0, edit.start), edit.text, ...points.slice(edit.end)]);
  let [start, after] = sharedEnds(old, fixed);
  const [head, tail] = sharedEnds(old, now);
  const text = () => fixed.slice(start, fixed.length - after).join("");
  const units = (offset) => now.slice(0, offset).join("").length;
  // Whole words, so that half of a suggestion never lands in a word that was retyped.
  const isSpaced = old.includes(" ");
  while (isSpaced && isLetter(old[start - 1])) start--;
  while (isSpaced && after && isLetter(old.at(-after))) after--;
  const end = old.length - after;
  const shift = now.length - old.length;
  if (end <= head) return { start: units(start), end: units(end), text: text() };
  if (start >= old.length - tail) return { start: units(start + shift), end: units(end + shift), text: text() };
  return null;
}
