// Say so when, by the reader's clock, the page has not been written again for some nights.
{
  const note = document.getElementById("page-age");
  const days = Math.floor((Date.now() - Date.parse(note.dataset.written)) / 864e5);
  if (days >= 3) {
    note.textContent = `This page was written ${days.toLocaleString("en")} days ago, so it may be out of date.`;
    note.hidden = false;
  }
}
