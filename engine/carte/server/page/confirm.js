import { send, verdict } from "./request.js";

const button = document.getElementById("confirm");
const answer = document.getElementById("answer");

button.onclick = async () => {
  button.disabled = true;
  answer.textContent = "Waiting for the answer…";
  try {
    const { ok, message } = await verdict(await send(location.origin + location.pathname + location.search, "POST"));
    answer.textContent = message || (ok ? "Done" : "Failed");
  } catch {
    answer.textContent = "No whole answer came.";
  }
};
