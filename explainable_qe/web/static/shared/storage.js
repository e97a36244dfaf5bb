// JSON in the browser's storage. A frame on another site, or a full browser, may have none: then nothing is kept.

function storage(kind) {
  const prefix = "explainable-qe/";
  const attempt = (use) => {
    try {
      return use(window[kind]);
    } catch {
      return null;
    }
  };
  return {
    get: (key) => attempt((store) => JSON.parse(store.getItem(prefix + key))),
    set: (key, value) =>
      attempt((store) => (value ? store.setItem(prefix + key, JSON.stringify(value)) : store.removeItem(prefix + key))),
    // The rest of each key that starts with `start`.
    keysUnder: (start) =>
      (attempt(Object.keys) ?? [])
        .filter((key) => key.startsWith(prefix + start))
        .map((key) => key.slice((prefix + start).length)),
  };
}

export const browserStorage = storage("localStorage");
export const tabStorage = storage("sessionStorage");
