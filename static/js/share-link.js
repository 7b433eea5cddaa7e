// What the dialogs that share a view and a comparison have in common.
import { send } from "./api.js";
import { h, toast } from "./dom.js";
import { moment, t } from "./i18n.js";

export function shareLink({ url, created_at }, path, onrevoke, remark, search = location.search) {
  const address = h("input", { value: url + search, readOnly: true, ariaLabel: "URL" });
  const copy = async () => {
    address.select();
    // A server on plain HTTP is given no `clipboard`.
    if (navigator.clipboard) await navigator.clipboard.writeText(address.value);
    else document.execCommand("copy");
    toast(t("Copied.", "コピーしました。"));
  };
  return h(
    "div",
    {},
    address,
    h("button", { onclick: copy }, t("Copy", "コピー")),
    h("button", { onclick: () => send("DELETE", path).then(onrevoke) }, t("Revoke", "無効にする")),
    h("p.hint", {}, moment(created_at), remark && ` · ${remark}`),
  );
}

const WHO_ON_A_SERVER = t(
  "Anyone who has a link and can reach this server can read it, with no account. Users can keep a copy, which stays theirs if you revoke the link.",
  "リンクを知っていてこのサーバーに接続できる人は、アカウントがなくても閲覧できます。利用者はコピーを保存でき、リンクを無効にしてもコピーは残ります。",
);
const WHO_ON_A_LAPTOP = t(
  "Neural KWIC is running on your own computer, so these links work on this machine only.",
  "Neural KWIC はこのパソコンで動いているため、リンクはこのパソコンでのみ開けます。",
);

export const whoCanRead = () =>
  h(
    "p.notice",
    {},
    "accounts" in document.documentElement.dataset ? WHO_ON_A_SERVER : WHO_ON_A_LAPTOP,
  );
