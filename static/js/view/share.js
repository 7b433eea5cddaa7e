import { send } from "../api.js";
import { openDialog } from "../dialog.js";
import { fill, h, labelled, menu } from "../dom.js";
import { t } from "../i18n.js";
import { shareLink, whoCanRead } from "../share-link.js";
import * as state from "./state.js";
import { read, viewPath } from "./view.js";

const cutTitle = (characters) =>
  characters
    ? t(`${characters} characters a side`, `前後 ${characters} 文字まで`)
    : t("Whole contexts", "文脈をすべて");

/** How much of licensed text goes out. Its value is a number of characters, or "". */
export const contextMenu = () =>
  menu(
    ["", 50, 20, 10].map((characters) => [characters, cutTitle(characters)]),
    "",
  );

const MOST_LINES_IN_A_LINK = 1000;
const survivesCut = (name) => !/^line\.(note|excluded)|文脈/.test(name);

/**
 * What follows a cut link, and a remark on it. A search or a condition may quote what is cut off,
 * and would select other lines there, so the selected lines go by their numbers.
 */
async function addressWhenCut() {
  const { where, text } = state.selection();
  const changes = { sentence: "" };
  for (const name of ["colour", "sort", "show"])
    changes[name] = state.values(name).filter(survivesCut);
  let remark = "";
  if (text || where.some((condition) => !/^(cluster|key|label|year)[.=]/.test(condition))) {
    const { lines } = await read("selected", state.selection());
    const fits = lines.length <= MOST_LINES_IN_A_LINK;
    Object.assign(changes, { where: [], text: "", lasso: "", lines: fits ? lines.join(",") : "" });
    if (!fits)
      remark = t(
        " · without the selection, which is too large",
        "・選択は行数が多いため含みません",
      );
  }
  return [state.searchWith(changes), remark];
}

export async function openSharing() {
  const list = h("div.links");
  const context = contextMenu();
  const showLinks = async () => fill(list, (await read("shares")).map(link));
  const cut = await addressWhenCut();

  function link(share) {
    const characters = share.context_characters;
    const [search, remark] = characters ? cut : [location.search, ""];
    return shareLink(
      share,
      `shares/${share.token}`,
      showLinks,
      cutTitle(characters) + remark,
      search,
    );
  }

  async function create() {
    await send("POST", `${viewPath}/shares`, { context_characters: Number(context.value) || null });
    await showLinks();
  }

  await showLinks();
  const about = t(
    "A link shows this view, read-only, with the colouring, selection and zoom that you see now.",
    "リンクを開くと、このビューが現在の色分け・選択・拡大のまま、閲覧専用で表示されます。",
  );
  const labels = t(
    "The link shows your labels. It shows your notes too, unless the contexts are cut.",
    "ラベルも表示されます。メモは、文脈を短くしたリンクでは表示されません。",
  );
  openDialog(t("Share this view", "このビューを共有"), [
    h("p", {}, about),
    whoCanRead(),
    labelled(t("Context", "文脈"), context),
    h("p.hint", {}, labels),
    h("button.primary", { onclick: create }, t("Make a link", "リンクを作る")),
    list,
  ]);
}
