const ITEM = "[role=treeitem]";
const branches = new WeakMap();

function read([spelled, coordinates, men, score, remarks, searched, kept, children]) {
  const best = /^(best|cut-off)(;|$)/.test(remarks);
  return { spelled, coordinates, men, score, remarks, searched, kept, children, best };
}

function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

function extentOf({ searched, kept }) {
  if (searched === 0) return "";
  const below = `${searched.toLocaleString("en")} below`;
  return kept === searched ? below : `${below}, ${(searched - kept).toLocaleString("en")} left out`;
}

function makeItem(branch) {
  const item = element("li", "");
  const row = item.appendChild(element("div", "row"));
  const tone = branch.remarks.startsWith("cut-off") ? "bad" : branch.best ? "good" : "";
  row.append(
    element("span", "move", branch.spelled),
    element("span", "score", branch.score ?? ""),
    element("span", tone, branch.remarks),
    element("span", "quiet", extentOf(branch)),
  );
  item.role = "treeitem";
  item.tabIndex = -1;
  if (branch.children.length > 0) item.ariaExpanded = "false";
  branches.set(item, branch);
  return item;
}

const childrenOf = (item) => [...item.querySelectorAll(`:scope > ul > ${ITEM}`)];
const parentOf = (item) => item.parentElement.closest(ITEM);

// Rows are made when they are first unfolded, which keeps a large tree quick.
function unfold(item) {
  if (!item.ariaExpanded) return;
  item.ariaExpanded = "true";
  if (childrenOf(item).length > 0) return;
  const group = item.appendChild(element("ul", ""));
  group.role = "group";
  group.append(...branches.get(item).children.map(read).map(makeItem));
}

function toggle(item) {
  if (item.ariaExpanded === "true") item.ariaExpanded = "false";
  else unfold(item);
}

function select(item) {
  if (!item) return;
  document.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
  item.closest("[role=tree]").querySelector("[tabindex='0']")?.setAttribute("tabindex", "-1");
  item.ariaSelected = "true";
  item.tabIndex = 0;
  item.focus({ preventScroll: true });
  item.firstChild.scrollIntoView({ block: "nearest" });
  const line = [];
  for (let step = item; parentOf(step); step = parentOf(step)) line.unshift(branches.get(step).spelled);
  const { men, coordinates } = branches.get(item);
  drawBoard(document.getElementById("board"), menOf(men), { move: coordinates });
  document.getElementById("line").textContent = line.filter(Boolean).join(" ") || "The start of the search";
}

// Under headings, such as iterations, the last one stands.
function bestChild(item) {
  unfold(item);
  const children = childrenOf(item);
  return children.findLast((child) => branches.get(child).best)
    ?? children.findLast((child) => !branches.get(child).spelled);
}

function onKey(tree, event) {
  const item = event.target.closest(ITEM);
  if (!item || event.ctrlKey || event.metaKey || event.altKey) return;
  const shown = [...tree.querySelectorAll(ITEM)].filter((other) => other.offsetParent);
  const isOpen = item.ariaExpanded === "true";
  const action = {
    arrowdown: () => select(shown[shown.indexOf(item) + 1]),
    arrowup: () => select(shown[shown.indexOf(item) - 1]),
    arrowright: () => (isOpen ? select(childrenOf(item)[0]) : unfold(item)),
    arrowleft: () => (isOpen ? toggle(item) : select(parentOf(item))),
    home: () => select(shown[0]),
    end: () => select(shown.at(-1)),
    enter: () => toggle(item),
    " ": () => toggle(item),
    b: () => select(bestChild(item)),
  }[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
}

const trees = [...document.querySelectorAll("[role=tree]")];
for (const tree of trees) {
  const root = makeItem({ ...read(JSON.parse(tree.nextElementSibling.textContent)), spelled: "Start" });
  root.tabIndex = 0;
  tree.append(root);
  unfold(root);
  tree.addEventListener("keydown", (event) => onKey(tree, event));
  tree.addEventListener("click", (event) => {
    const item = event.target.closest(ITEM);
    if (!item) return;
    select(item);
    toggle(item);
  });
}
select(trees[0].firstChild);
window.scrollTo(0, 0);
