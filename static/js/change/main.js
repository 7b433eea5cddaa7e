// The page of one comparison: it follows the job, then shows the ranking and a word.
import { get, latestOnly, send } from "../api.js";
import { openDialog } from "../dialog.js";
import { byId, fill, h, pause } from "../dom.js";
import { t } from "../i18n.js";
import { isActive, jobStatus } from "../jobs.js";
import { shareLink, whoCanRead } from "../share-link.js";
import { path } from "./comparison.js";
import { startRanking } from "./ranking.js";

const POLL_MILLISECONDS = 300;
const STOPPED = { en: "This comparison has not finished.", ja: "この比較は完了していません。" };

const follow = latestOnly(async (signal) => {
  for (;;) {
    const comparison = await get(path, {}, signal);
    const { job, status: own } = comparison;
    status.show(job ?? { status: own, error: own === "failed" ? STOPPED : null });
    if (comparison.summary) {
      byId("waiting").remove();
      byId("result").hidden = byId("download").hidden = false;
      return startRanking(comparison);
    }
    if (!isActive(comparison)) return;
    await pause(POLL_MILLISECONDS);
  }
});

async function openSharing() {
  const list = h("div.links");
  const showLinks = async () => {
    const link = (share) => shareLink(share, `${path}/shares/${share.token}`, showLinks);
    fill(list, (await get(`${path}/shares`)).map(link));
  };
  const onclick = () => send("POST", `${path}/shares`).then(showLinks);
  await showLinks();
  const about = t(
    "A link shows the ranking, and each word's neighbours and contexts. It shows no lines of text.",
    "リンクを開くと、順位表と各語の近傍語・共起語が閲覧専用で表示されます。用例の本文は表示されません。",
  );
  openDialog(t("Share this comparison", "この比較を共有"), [
    h("p", {}, about),
    whoCanRead(),
    h("button.primary", { onclick }, t("Make a link", "リンクを作る")),
    list,
  ]);
}

const status = jobStatus(follow);
fill(byId("waiting"), status.element);
byId("share")?.addEventListener("click", openSharing);
follow();
