// A text with its marks, and with its tags and placeholders as tokens. Offsets count code points.

import { h } from "../shared/dom.js";

const SEVERITIES = ["critical", "major", "minor"];

// `markup` are ranges. `current` is the mark to ring.
export function markedText(text, { side, marks, markup, current }, properties) {
  const characters = [...text];
  const placed = marks.filter((mark) => mark[side] && mark.state !== "dismissed");
  const ends = [0, characters.length, ...placed.flatMap((mark) => mark[side]), ...markup.flat()];
  const edges = [...new Set(ends)].sort((one, other) => one - other);
  const flag = (over, content) => {
    const severity = SEVERITIES.find((each) => over.some((mark) => mark.severity === each));
    const classes = `qe-flag qe-${severity}${content ? "" : " qe-caret"}${over.includes(current) ? " qe-current" : ""}`;
    const title = `${severity} ${content ? "error" : "omission"}`;
    return h("mark", { class: classes, title, "data-mark": marks.indexOf(over[0]) }, content);
  };
  const parts = edges.map((edge, index) => {
    const covers = ([start, end]) => start <= edge && edge < end;
    const carets = placed.filter((mark) => mark[side].every((offset) => offset === edge));
    const over = placed.filter((mark) => covers(mark[side]));
    const stretch = characters.slice(edge, edges[index + 1] ?? edge).join("");
    const content = markup.some(covers) ? h("span", { class: "qe-token", dir: "ltr" }, stretch) : stretch;
    return [carets.length > 0 && flag(carets, ""), over.length ? flag(over, content) : content];
  });
  return h("p", { class: `qe-text qe-${side}`, ...properties }, parts);
}
