/** Starts the page: one lab, and the views that draw from it. */
import { mountCompare } from "./compare/index.js";
import { call } from "./core/call.js";
import { oncePerFrame } from "./core/dom.js";
import { Lab } from "./core/lab.js";
import { mountNotices } from "./core/notices.js";
import { mountTips } from "./core/tips.js";
import { mountDiagram } from "./diagram/index.js";
import { mountEditor } from "./editor/index.js";
import { mountFiles, openAddresses } from "./files/index.js";
import { mountGraph } from "./graph/index.js";
import { mountInspect } from "./inspect/index.js";
import { mountLessons } from "./lessons/index.js";
import { mountLoss } from "./loss/index.js";
import { mountSetup } from "./setup/index.js";
import { mountSite } from "./site/index.js";
import { mountTables } from "./tables/index.js";
import { mountTransport } from "./transport/index.js";
import { mountPages } from "./transport/pages.js";
import { mountUserCode } from "./user-code/index.js";
import { mountViews } from "./views/index.js";

export const lab = new Lab(call, {
  isHidden: () => document.hidden,
  onShown: (act) => document.addEventListener("visibilitychange", act),
  oncePerFrame,
});

const parts = [
  mountTips,
  mountNotices,
  mountPages,
  mountTransport,
  mountSetup,
  mountDiagram,
  mountInspect,
  mountGraph,
  mountLoss,
  mountViews,
  mountCompare,
  mountTables,
  mountFiles,
  mountLessons,
  mountUserCode,
  mountEditor,
  mountSite,
];
for (const mount of parts) mount(lab);
lab.store.watch(
  (state) => state.settled,
  (settled) => document.body.toggleAttribute("data-settled", settled),
);
openAddresses(lab);
