import { send } from "../api.js";
import { handleForm } from "../dialog.js";
import { byId } from "../dom.js";

handleForm(byId("sign-in"), async ({ name, password }) => {
  await send("POST", "session", { name: name.value, password: password.value });
  // The server sends a signed-in visitor on to the page that they came for.
  location.reload();
});
