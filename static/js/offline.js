// The offline page stands at the address that was asked for, so reloading it is trying again.
const retry = () => location.reload();

document.querySelector("button").addEventListener("click", retry);
addEventListener("online", retry);
// A server that comes back fires no event.
setInterval(() => document.hidden || retry(), 20_000);
