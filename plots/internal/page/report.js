// Ties a report's bars to the parts of its prompt. The charts send these events for the part under the pointer.
(function () {
  const prompt = document.querySelector(".prompt"), cases = document.querySelector(".cases");
  // Paper has nothing to click, so it gets what is folded away.
  addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((d) => (d.open = true)));
  if (!prompt) return;
  const marksOf = (part) => [...prompt.querySelectorAll("[data-part]")].filter((mark) => mark.dataset.part == part);
  function point(part) {
    prompt.querySelectorAll(".pointed").forEach((mark) => mark.classList.remove("pointed"));
    marksOf(part).forEach((mark) => mark.classList.add("pointed"));
  }
  function showCases(part) {
    cases.textContent = marksOf(part)[0]?.dataset.cases ?? "Click a part to see what its removal fixes and breaks.";
  }
  showCases(0);
  cases.hidden = !prompt.querySelector("[data-cases]");
  document.addEventListener("salamander-mouseover", ({ detail: part }) => {
    point(part);
    const mark = marksOf(part)[0];
    if (mark) prompt.scrollTop += mark.getBoundingClientRect().top - prompt.getBoundingClientRect().top - 40;
  });
  document.addEventListener("salamander-mouseout", () => point(0));
  document.addEventListener("salamander-click", ({ detail: part }) => showCases(part));
  prompt.addEventListener("click", (event) => {
    const part = event.target.closest("[data-part]")?.dataset.part;
    point(part);
    showCases(part);
  });
})();
