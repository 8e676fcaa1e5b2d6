// Steps through each game of a student's own page.

for (const game of document.querySelectorAll(".tk-home-game:has(template)")) {
  const showTable = mount(game.querySelector(".tk-home-table"), () => {});
  const slider = game.querySelector("[type=range]");
  const tables = game.querySelectorAll(":scope > template");
  const sentences = game.querySelectorAll(":scope > details li");

  const go = (step) => {
    slider.value = step; // The slider keeps it within the game.
    showTable(tables[slider.value - 1].innerHTML);
    game.querySelector(".tk-home-told").textContent = `Step ${slider.value}. ${sentences[slider.value - 1].textContent}`;
  };
  slider.addEventListener("input", () => go(slider.value));
  for (const key of game.querySelectorAll("[data-go], [data-by]")) {
    key.addEventListener("click", () => go(key.dataset.go ?? Number(slider.value) + Number(key.dataset.by)));
  }
  go(slider.value);
}
