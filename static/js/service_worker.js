// The service worker: it shows pushes, and answers when the site cannot. It stores nothing.
// views/app/service_worker.py serves this file, after a line that defines SITE.

// What a proxy answers when Candil is down.
const isUnanswered = (response) => [502, 504].includes(response.status);
const unsent = new BroadcastChannel("candil not sent");

addEventListener("install", () => skipWaiting());
// With preloading, the browser asks for a page itself, without waiting for this worker to start.
addEventListener("activate", (event) => event.waitUntil(registration.navigationPreload?.enable()));

function offlinePage() {
  const headers = { "Content-Type": "text/html; charset=utf-8", "Content-Security-Policy": SITE.offline.policy };
  return new Response(SITE.offline.html, { status: 503, headers });
}

// After a 204 the browser stays on the page, with all that was typed or chosen. app.js says why.
function stayOnPage() {
  unsent.postMessage(null);
  return new Response(null, { status: 204 });
}

async function answer(event, otherwise) {
  try {
    const response = (await event.preloadResponse) ?? (await fetch(event.request));
    return isUnanswered(response) ? otherwise() : response;
  } catch {
    return otherwise();
  }
}

addEventListener("fetch", (event) => {
  const { mode, method, referrer, url } = event.request;
  if (mode !== "navigate") return;
  if (method === "GET") return event.respondWith(answer(event, offlinePage));
  // A browser stops a worker after a few minutes, and an archive can take longer to upload.
  if (new URL(url).pathname === SITE.slowForm) return;
  // Another site's form is left alone: sent from here, it would pass for this site's own.
  if (referrer.startsWith(`${location.origin}/`)) event.respondWith(answer(event, stayOnPage));
});

addEventListener("push", (event) => {
  const { title, body, path, page, language } = event.data.json();
  const look = { icon: SITE.icon, badge: SITE.badge, lang: language };
  event.waitUntil(registration.showNotification(title, { ...look, body, tag: page, renotify: true, data: { path } }));
});

// Reuses a window only if it is on the same page, since another may hold a half-filled form.
async function show({ tag, data }) {
  const windows = await clients.matchAll({ type: "window" });
  const same = windows.find(({ url }) => new URL(url).pathname === tag);
  return same ? Promise.all([same.navigate(data.path), same.focus()]) : clients.openWindow(data.path);
}

addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(show(event.notification));
});
