// The line at the table's cursor: shown at length, and labelled by a key.
import { byId, fill, h, toast } from "../../dom.js";
import { percent, t } from "../../i18n.js";
import { kwic } from "../kwic.js";
import * as state from "../state.js";
import { cursorRecord, moveCursor, total, UNSEEN_FACETS } from "../table.js";
import { view } from "../view.js";
import { changeLine } from "./changes.js";
import { currentColumn, EXCLUDED, facetsOf, NOTE, SAMPLED } from "./columns.js";
import { keyButton } from "./keys.js";
import { askForNote, toggleExclusion } from "./marking.js";

export const currentLine = h("div.current-line");

let startRow = 0;

UNSEEN_FACETS.push(() => {
  if (view.shared || !currentColumn()) return [];
  const wanted = [...facetsOf(currentColumn()), NOTE, EXCLUDED, SAMPLED];
  return wanted.filter((facet) => view.facets.includes(facet));
});

function advance() {
  const left = cursorRecord();
  moveCursor(1, { relative: true });
  if (cursorRecord() === left) toast(t("That was the list's last line.", "一覧の最後の行です。"));
}

export function labelCurrent(column, label) {
  const [record, facet] = [cursorRecord(), `label.${column}`];
  const was = record?.values[facet];
  if (was === undefined) return;
  record.values[facet] = label;
  advance();
  changeLine("lines", record.line, was, { column, label }).catch((error) => {
    record.values[facet] = was;
    moveCursor(0, { relative: true });
    toast(t(`Line ${record.line}: `, `${record.line} 行目: `) + error.message);
  });
}

/** Selects lines to work through, with the cursor on one of their rows. */
export function workThrough(parameters, row = 0) {
  startRow = row;
  state.select({ descending: "", ...parameters });
  // If the selection is as it was, the table is not loaded again.
  if (total()) moveCursor(row);
  if (total()) startRow = 0;
  byId("lines").focus();
}

function placeCursor() {
  if (state.value("tab") !== "labels" || view.shared || !total()) return;
  if (!cursorRecord()) moveCursor(startRow, { relative: !startRow });
  startRow = 0;
}

function show() {
  const record = cursorRecord();
  if (!record || !(NOTE in record.values)) return fill(currentLine);
  const { values } = record;
  const column = currentColumn();
  const [label, suggested, confidence] = facetsOf(column).map((facet) => values[facet]);
  const fact = (name, value) => h("span.fact", { title: value }, h("span.hint", {}, name), value);
  // The sample is labelled blind.
  const suggests = !label && suggested && !values[SAMPLED];
  fill(
    currentLine,
    h("p.context", {}, kwic(record)),
    h(
      "p.actions",
      { lang: "ja" },
      h("span.hint", {}, `#${record.line}`),
      label && fact(t("Label", "ラベル"), label),
      suggests && fact(t("Suggested", "候補"), `${suggested} (${percent(confidence, 0)})`),
      values[EXCLUDED] && fact(t("Excluded", "除外"), values[EXCLUDED]),
      values[NOTE] && fact(t("Note", "メモ"), values[NOTE]),
      h("span.gap"),
      keyButton("0", t("No label", "ラベルなし"), () => labelCurrent(column, "")),
      keyButton("N", t("Note", "メモ"), () => askForNote(record)),
      keyButton("X", values[EXCLUDED] ? t("Count again", "除外を解除") : t("Exclude", "除外"), () =>
        toggleExclusion(record, advance),
      ),
    ),
  );
}

state.watch(["cursor"], show);
state.watch(["total", "tab"], placeCursor);
