// One line in full, with everything that its file says about it.
import { latestOnly } from "../api.js";
import { openDialog } from "../dialog.js";
import { h, swatch } from "../dom.js";
import { number, t } from "../i18n.js";
import { clusterColour } from "./colours.js";
import { valueTitle } from "./facets.js";
import { kwic } from "./kwic.js";
import { lineLabels } from "./labels/line-section.js";
import * as state from "./state.js";
import { likeThisLine } from "./tabs/alike.js";
import { read } from "./view.js";
import { widerText } from "./wider-text.js";

let dialog;

const show = latestOnly(async (signal) => {
  dialog?.remove();
  if (!state.value("line")) return;
  const line = await read(`lines/${Number(state.value("line"))}`, {}, signal);
  const fact = (name, ...value) => [h("dt", {}, name), h("dd", { lang: "ja" }, value)];
  const content = [
    h("p.context", {}, kwic(line)),
    lineLabels(line),
    likeThisLine(line),
    widerText(line),
    h(
      "dl.facts",
      {},
      fact(
        t("Cluster", "クラスタ"),
        swatch(clusterColour(line.cluster)),
        valueTitle("cluster", line.cluster),
      ),
      fact(t("Typicality", "典型度"), number(line.typicality, 2)),
      Object.entries(line.metadata).map(([name, value]) => value !== "" && fact(name, value)),
    ),
  ];
  dialog = openDialog(t(`Line ${line.line}`, `${line.line} 行目`), content, {
    wide: true,
    onclose: () => state.update({ line: "" }),
  });
  dialog.classList.add("beside-map");
  dialog.querySelector("mark").scrollIntoView({ block: "center" });
});

export function startLineDialog() {
  state.watch(["line"], show);
  show();
}
