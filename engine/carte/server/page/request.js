// The address of /kettle/, without the login that the page's own may hold.
export const root = new URL("..", import.meta.url);
root.username = root.password = "";

export const address = (endpoint, query) => new URL(`${endpoint}/?${new URLSearchParams(query)}`, root);

// Only a page of this server can add the header, which the server demands of a browser before it acts.
export const send = (url, method) =>
  fetch(url, { method, headers: { "X-Carte-Page": "1", Accept: "application/json, text/xml;q=0.9" } });

// verdict reads a webresult. Any other answer is its own message.
export async function verdict(response) {
  const text = await response.text();
  const isXML = response.headers.get("Content-Type")?.startsWith("text/xml");
  const reply = isXML ? new DOMParser().parseFromString(text, "text/xml") : null;
  const tag = (name) => reply?.querySelector(`webresult > ${name}`)?.textContent;
  return { ok: response.ok && tag("result") !== "ERROR", message: tag("message") ?? text };
}
