// The words that are selected in a segment's two texts, by mouse or by keyboard. Offsets count code points.

export class WordSelection {
  // `root` holds the two texts, and `record` has their words.
  constructor(root, record) {
    this.root = root;
    this.words = { source: record.source_words, translation: record.words };
  }

  text(side) {
    return this.root.querySelector(`[data-side="${side}"]`);
  }

  // The side and the range, without the spaces around it. A caret stands for the word that it touches.
  get() {
    const range = getSelection().rangeCount ? getSelection().getRangeAt(0) : null;
    const side = range && Object.keys(this.words).find((each) => this.text(each).contains(range.startContainer));
    if (!side) return null;
    const text = this.text(side);
    const upTo = (node, offset) => {
      const before = new Range();
      before.selectNodeContents(text);
      if (text.contains(node)) before.setEnd(node, offset);
      return [...before.toString()].length;
    };
    let [start, end] = [upTo(range.startContainer, range.startOffset), upTo(range.endContainer, range.endOffset)];
    const characters = [...text.textContent];
    while (start < end && /\s/.test(characters[end - 1])) end--;
    while (start < end && /\s/.test(characters[start])) start++;
    if (start < end) return { side, range: [start, end] };
    const touched = this.words[side].filter(([first, last]) => first <= start && start <= last);
    // Between a word and its full stop, the word is meant.
    const word = touched.find((each) => /[\p{L}\p{N}]/u.test(characters[each[0]]) && start < each[1]) ?? touched[0];
    return word ? { side, range: word } : null;
  }

  set({ side, range }) {
    const text = this.text(side);
    const locate = (codePoints) => {
      let units = [...text.textContent].slice(0, codePoints).join("").length;
      const walker = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
      while (walker.nextNode() && units > walker.currentNode.length) units -= walker.currentNode.length;
      return [walker.currentNode, units];
    };
    getSelection().setBaseAndExtent(...locate(range[0]), ...locate(range[1]));
  }

  // After a click, show the word that would be marked, and let the arrow keys go on from it.
  snap() {
    const found = this.get();
    if (!found || !getSelection().isCollapsed) return;
    const head = this.words[found.side].indexOf(found.range);
    this.cursor = { side: found.side, head, anchor: head };
    this.set(found);
  }

  // `step` is to the right; `side` jumps to that text.
  step(step, extend, side = this.cursor?.side ?? "translation") {
    const words = this.words[side];
    if (!words.length) return;
    const forward = this.text(side).dir === "rtl" ? -step : step;
    const last = this.cursor?.side === side ? this.cursor : null;
    const head = last ? Math.min(Math.max(last.head + forward, 0), words.length - 1) : 0;
    const anchor = extend && last ? last.anchor : head;
    this.cursor = { side, head, anchor };
    this.set({ side, range: [words[Math.min(head, anchor)][0], words[Math.max(head, anchor)][1]] });
  }
}
