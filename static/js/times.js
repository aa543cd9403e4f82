// Tells the server the browser's time zone. Until then the server writes UTC, which is converted
// here. Relative times are kept current.
const style = { day: "numeric", month: "short", year: "numeric", hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
// The server puts the day before the month, and a browser's plain "en" does not.
const language = document.documentElement.lang.replace(/^en$/, "en-GB");
const plain = new Intl.DateTimeFormat(language, style);
const zoned = new Intl.DateTimeFormat(language, { ...style, timeZoneName: "short" });
const HOUR = 3_600_000;

const { timeZone } = plain.resolvedOptions();
if (timeZone) document.cookie = `zone=${timeZone}; path=/; max-age=31536000; samesite=lax`;

// When the clocks go back, two moments have the same local time.
function isRepeated(moment) {
  const others = [-1, -0.5, 0.5, 1].map((hours) => moment + hours * HOUR);
  return others.some((other) => plain.format(other) === plain.format(moment));
}

const relative = new Intl.RelativeTimeFormat(language);
const MINUTES = { day: 1440, hour: 60, minute: 1 };

function fromNow(moment) {
  const minutes = (moment - Date.now()) / 60_000;
  const unit = Object.keys(MINUTES).find((each) => Math.abs(minutes) >= MINUTES[each]);
  if (unit) return relative.format(Math.trunc(minutes / MINUTES[unit]), unit);
  return relative.format(minutes > 0 ? 1 : -1, "minute");
}

function localise() {
  for (const time of document.querySelectorAll("time[data-relative]")) {
    const moment = Date.parse(time.dateTime);
    time.textContent = fromNow(moment);
    time.title = zoned.format(moment);
  }
  for (const time of document.querySelectorAll("time[data-utc]")) {
    const moment = Date.parse(time.dateTime);
    time.textContent = (isRepeated(moment) ? zoned : plain).format(moment);
  }
}

localise();
setInterval(localise, 60_000);
document.addEventListener("htmx:afterSwap", localise);
document.addEventListener("candil:live", localise);
