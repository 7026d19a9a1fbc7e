// What the staff's pages add to tables.js: commands to copy, and two students side by side.

const quoted = (word) => `'${word.replaceAll("'", "'\\''")}'`;
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

function offerCommand(command) {
  const tools = element("div", { className: "tools" });
  const reason = command.querySelector(".reason");
  const button = element("button", { textContent: "Copy", ariaLive: "polite" });
  if (reason) {
    const usual = reason.textContent;
    const label = "Your reason, for the student";
    const input = element("input", { placeholder: label, ariaLabel: label });
    input.addEventListener("input", () => {
      reason.textContent = input.value.trim() ? quoted(input.value) : usual;
      button.textContent = "Copy";
    });
    tools.append(input);
  }
  button.addEventListener("click", async () => {
    getSelection().selectAllChildren(command);
    try {
      await navigator.clipboard.writeText(command.textContent);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected";
    }
  });
  tools.append(button);
  command.after(tools);
}

// Only a student's own page is ever loaded, whatever the address asks for.
function showPair(form) {
  const everybody = all("#everybody option");
  form.hidden = false;
  form.elements.part.value = setting("part");
  for (const frame of all(".sides iframe")) {
    const asked = (form.elements[frame.name].value = setting(frame.name).trim());
    const named = everybody.filter(({ text }) => text.toLowerCase().includes(asked.toLowerCase()));
    const student = everybody.find(({ value }) => value === asked) ?? (asked && named.length === 1 && named[0]);
    if (student) {
      const part = form.elements.part.value;
      frame.src = `students/${encodeURIComponent(student.value)}.html${part && "#"}${part}`;
    } else {
      frame.replaceWith(element("p", {
        className: "card soft",
        textContent: asked ? `No single student fits “${asked}”.` : `Choose the ${frame.name} student above.`,
      }));
    }
  }
}

all(".command").forEach(offerCommand);
all("#pair").forEach(showPair);
document.body.classList.toggle("framed", self !== top);
for (const link of all("nav a")) if (link.pathname === location.pathname) link.ariaCurrent = "page";
