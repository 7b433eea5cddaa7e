// What the masthead offers to someone who is signed in.
import { root, send } from "../api.js";
import { byId, makeAndGo } from "../dom.js";

byId("sign-out").onclick = () => makeAndGo(() => send("DELETE", "session").then(() => root));

const keep = byId("keep-copy");
keep?.addEventListener("click", () =>
  makeAndGo(async () => {
    const copy = new URL((await send("POST", `${keep.dataset.path}/copies`)).url);
    // It opens as the link did, but numbers its lines afresh.
    copy.search = location.search;
    for (const numbered of ["line", "lines", "like"]) copy.searchParams.delete(numbered);
    return copy;
  }),
);

// On a classroom's computer, Back must not show the last user's lines from the browser's memory.
addEventListener("pageshow", (event) => event.persisted && location.reload());
