import { root } from "./api.js";
import { t } from "./i18n.js";

document.getElementById("language").addEventListener("click", () => {
  // biome-ignore lint/suspicious/noDocumentCookie: Safari's Cookie Store API needs HTTPS.
  document.cookie = `language=${t("ja", "en")}; path=${root.pathname}; max-age=31536000; samesite=lax`;
  location.reload();
});
