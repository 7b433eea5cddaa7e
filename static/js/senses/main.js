// The page that installs the 分類語彙表 tables, and then tags with them.
import { send } from "../api.js";
import { byId } from "../dom.js";
import { followCorpora } from "./corpora.js";
import { showingErrors } from "./errors.js";
import { startTagging } from "./text.js";

const install = showingErrors(async (file) => {
  const body = file && new FormData();
  body?.append("file", file);
  byId("installing").hidden = false;
  byId("download").disabled = true;
  try {
    await send("POST", "senses/tables", body);
    location.reload();
  } finally {
    byId("installing").hidden = true;
    byId("download").disabled = false;
    byId("table").value = "";
  }
});

if (byId("install")) {
  byId("download").onclick = () => install();
  byId("choose-table").onclick = () => byId("table").click();
  byId("table").onchange = ({ target }) => target.files[0] && install(target.files[0]);
} else if (byId("text-form")) {
  startTagging();
  followCorpora();
}
