// A board whose cells are chosen by touch, by mouse, or by the arrow keys and the space bar.

const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

// `changed` is told whether a cell was turned down because enough are chosen.
function makeBoard(table, { rows, columns, count }, changed) {
  const numbers = Array.from({ length: columns }, (_, index) => index + 1);
  const isChosen = (cell) => cell.getAttribute("aria-pressed") === "true";
  const chosen = () => cells.flat().filter(isChosen).map((cell) => cell.title);

  function addHeading(line, text, scope) {
    line.append(Object.assign(document.createElement("th"), { textContent: text, scope }));
  }

  function addCell(line, row, column) {
    const cell = Object.assign(document.createElement("button"), { type: "button", tabIndex: -1 });
    cell.title = rows[row] + numbers[column];
    cell.setAttribute("aria-label", cell.title);
    cell.setAttribute("aria-pressed", "false");
    cell.onclick = () => {
      const tooMany = !isChosen(cell) && chosen().length >= count;
      if (!tooMany) cell.setAttribute("aria-pressed", String(!isChosen(cell)));
      changed(tooMany);
    };
    // The board is one stop for the Tab key.
    cell.onfocus = () => cells.flat().forEach((other) => (other.tabIndex = other === cell ? 0 : -1));
    cell.onkeydown = (event) => {
      const step = STEPS[event.key];
      if (!step || event.altKey || event.metaKey) return;
      event.preventDefault();
      cells[row + step[0]]?.[column + step[1]]?.focus();
    };
    line.insertCell().append(cell);
    return cell;
  }

  table.replaceChildren();
  table.style.setProperty("--columns", columns);
  const top = table.insertRow();
  top.insertCell();
  numbers.forEach((number) => addHeading(top, number, "col"));
  const cells = rows.map((letter, row) => {
    const line = table.insertRow();
    addHeading(line, letter, "row");
    return numbers.map((_, column) => addCell(line, row, column));
  });
  cells[0][0].tabIndex = 0;
  return { chosen };
}
