// The scenarios of one file share a browser.
import "./scenarios/on-air.ts";
import "./scenarios/overview.ts";
import "./scenarios/playback.ts";
import "./scenarios/operate.ts";
import "./scenarios/history.ts";
