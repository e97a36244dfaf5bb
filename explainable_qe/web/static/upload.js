// A tab's start page: drop files, see how they will be read, start the job.

const INVITATIONS = {
  review: "CSV, TSV, XLSX, JSON, XLIFF or TMX; or a text file of sources together with one of translations.",
  compare: "A text file of sources with one for each system; or a table with a column for each; or a file for each.",
};

function startPage(tab, home) {
  const preview = h("div", { class: "qe-preview", "aria-live": "polite" });
  const take = (files) => files.length && uploadFiles([...files], tab, home, preview).catch((error) => fill(preview, refusal(error.message)));
  const picker = h("input", { type: "file", multiple: true, onchange: () => (take(picker.files), (picker.value = "")) });
  const drop = h(
    "label",
    { class: "qe-drop", ondragover: (event) => event.preventDefault(), ondrop: (event) => (event.preventDefault(), take(event.dataTransfer.files)) },
    picker,
    h("b", {}, tab === "review" ? "Drop a file here, or choose one" : "Drop the systems' files here, or choose them"),
    quiet(INVITATIONS[tab]),
    quiet(`Up to ${count(home.limits.upload_mb)} MB and ${count(home.limits.rows)} rows. ${keepingNote(home)}`),
  );
  const jobs = home.jobs.filter((job) => tab === "review" || job.comparable);
  const rows = jobs.map((job) => [h("a", { href: `#${tab}=${job.id}` }, job.name), count(job.count), new Date(job.created * 1000).toLocaleString()]);
  return [drop, preview, jobs.length ? table(["Recent jobs", "Segments", "Started"], rows) : ""];
}

function table(header, rows) {
  const line = (tag, cells) => h("tr", {}, cells.map((cell) => h(tag, { dir: "auto" }, cell)));
  return h("div", { class: "qe-table" }, h("table", {}, line("th", header), rows.map((cells) => line("td", cells))));
}

async function uploadFiles(files, tab, home, place) {
  if (files.reduce((total, file) => total + file.size, 0) > home.limits.upload_mb * 1e6) {
    throw new Error(`An upload may have ${home.limits.upload_mb} MB. Split it up.`);
  }
  fill(place, quiet("Reading…"));
  const { id } = await ask("POST", "");
  for (const file of files) await ask("PUT", `/${id}/files`, file, { "X-File-Name": encodeURIComponent(file.name) });

  const choices = { options: {}, sources: null, compare: tab === "compare" };
  let sheets = [];
  const set = (name) => (value) => refresh(() => (choices.options[name] = value || null));
  const labelled = (label, control) => h("label", {}, h("span", { class: "qe-quiet" }, label), control);
  const list = (label, names, value, onchange, none = "Choose…") =>
    labelled(label, choice(label, [["", none], ...names.map((name) => [name, name])], value, onchange));
  const typed = (label, name, placeholder) =>
    labelled(label, h("input", { type: "text", size: 10, placeholder, value: choices.options[name], onchange: (event) => set(name)(event.target.value.trim()) }));

  function translations(found) {
    const chosen = choices.options.translation_columns ?? found.translation_columns ?? [];
    const choose = (names) => refresh(() => (choices.options.translation_columns = names));
    if (tab === "review") return list("Translation", found.columns, chosen[0], (name) => choose(name ? [name] : []));
    const toggle = (name) => choose(found.columns.filter((each) => chosen.includes(each) !== (each === name)));
    const boxes = found.columns.map((name) => h("label", {}, h("input", { type: "checkbox", checked: chosen.includes(name), onchange: () => toggle(name) }), name));
    return h("div", { role: "group", "aria-label": "Translations" }, quiet("Translations"), h("div", { class: "qe-bar" }, boxes));
  }

  async function start(event) {
    event.target.disabled = true;
    await ask("POST", `/${id}/start`, choices).then(() => (location.hash = `${tab}=${id}`), (error) => place.append(refusal(error.message)));
    event.target.disabled = false;
  }

  async function refresh(change = () => {}) {
    change();
    const found = await ask("POST", `/${id}/preview`, choices).catch((error) => ({ error: error.message }));
    sheets = found.sheets ?? sheets;
    const { options } = choices;
    const controls = [
      found.sources && list("Sources", found.files, found.sources, (name) => refresh(() => (choices.sources = name))),
      sheets.length > 0 && list("Sheet", sheets, options.sheet, set("sheet")),
      found.columns?.length > 0 && [
        list("Source", found.columns, options.source_column ?? found.source_column, set("source_column")),
        translations(found),
        list("Id", found.columns, options.id_column ?? found.id_column, set("id_column"), "Row number"),
      ],
      typed("Source language", "source_language", "detect"),
      typed("Target language", "target_language", "detect"),
      typed("Encoding", "encoding", "detect"),
    ];
    fill(
      place,
      h("h2", {}, files.map((file) => file.name).join(", ")),
      found.kind && quiet([`${found.kind}, ${count(found.count)} segments.`, ...found.guesses].join(" ")),
      h("div", { class: "qe-bar qe-fields" }, controls),
      found.rows && table(["Id", "Source", "Translation"], found.rows),
      found.error ? refusal(found.error) : button(tab === "review" ? "Score and review" : "Score and compare", start, { class: "qe-primary" }),
    );
    if (!Object.keys(options).length) place.querySelector(".qe-primary")?.focus();
  }
  await refresh();
}
