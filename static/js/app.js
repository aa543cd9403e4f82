// Loaded on every page: registers the service worker, and acts on what it cannot know by itself.
const settings = document.querySelector("meta[name=candil-app]").dataset;

// The page is not that of the sign-in that subscribed, so nothing more may show in this browser.
async function unsubscribe(registration) {
  const subscription = await registration.pushManager?.getSubscription();
  if (!subscription) return;
  for (const notification of await registration.getNotifications()) notification.close();
  await subscription.unsubscribe();
}

async function register() {
  const { lang: language, dataset } = document.documentElement;
  const query = new URLSearchParams({ language, theme: dataset.theme ?? "" });
  const registration = await navigator.serviceWorker.register(`${settings.worker}?${query}`);
  if (!("subscribed" in settings)) await unsubscribe(registration);
}

// Browsers offer service workers only over HTTPS, and may refuse one in a private window.
if (navigator.serviceWorker) register().catch(() => {});

const notice = Object.assign(document.createElement("p"), { className: "notice error", id: "not-sent", role: "alert" });
let sentFrom = null;

addEventListener("submit", ({ defaultPrevented, target, submitter }) => {
  if (defaultPrevented) return;
  notice.remove();
  sentFrom = [...target.children].find((part) => part.contains(submitter)) ?? target;
});

new BroadcastChannel("candil not sent").addEventListener("message", () => {
  if (!sentFrom) return;
  notice.textContent = settings.notSent;
  sentFrom.before(notice);
  notice.scrollIntoView({ block: "center" });
  sentFrom = null;
});
