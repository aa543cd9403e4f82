// Turns push notifications on for this device, or says why that cannot be done.
const box = document.getElementById("this-device");
const offer = box.querySelector("#subscribe");
const formKeys = Object.fromEntries([...offer.querySelectorAll("input")].map(({ name, value }) => [name, value]));

function show(state) {
  for (const part of box.querySelectorAll("[data-state]")) part.hidden = !part.dataset.state.split(" ").includes(state);
}

async function currentState() {
  if (!isSecureContext) return "insecure";
  // Only Apple's browsers have `standalone`. An iPhone or iPad offers push only to an installed app.
  if (!window.PushManager) return navigator.standalone === false && navigator.maxTouchPoints ? "install" : "unsupported";
  if (!navigator.serviceWorker) return "unsupported";
  if (Notification.permission === "denied") return "blocked";
  const registration = await navigator.serviceWorker.getRegistration();
  return "on" in box.dataset && (await registration?.pushManager.getSubscription()) ? "on" : "off";
}

async function siteKey() {
  const body = new URLSearchParams({ ...formKeys, do: "key" });
  return (await (await fetch(offer.dataset.action, { method: "POST", body })).json()).key;
}

// As a form, so that the page comes back with the outcome.
function post(fields) {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const form = make("form", { method: "post", action: offer.dataset.action });
  form.append(...Object.entries(fields).map(([name, value]) => make("input", { type: "hidden", name, value })));
  offer.append(form);
  form.requestSubmit();
}

async function subscribe() {
  // First of all, since Safari asks only in direct answer to a press.
  if ((await Notification.requestPermission()) !== "granted") return show(await currentState());
  const applicationServerKey = await siteKey();
  if (!(await navigator.serviceWorker.getRegistration())) return show("unsupported");
  const { pushManager } = await navigator.serviceWorker.ready;
  // An earlier subscription may have been dropped by its service, or be for another key.
  await (await pushManager.getSubscription())?.unsubscribe();
  const { endpoint, keys } = (await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey })).toJSON();
  post({ ...formKeys, do: "add", endpoint, ...keys });
}

offer.querySelector("button").addEventListener("click", async ({ currentTarget: button }) => {
  button.disabled = true;
  await subscribe().catch(() => show("failed"));
  button.disabled = false;
});

const install = document.getElementById("install");

addEventListener("beforeinstallprompt", (event) => {
  install.hidden = false;
  install.querySelector("button").onclick = () => event.prompt().finally(() => (install.hidden = true));
});

show(await currentState());
