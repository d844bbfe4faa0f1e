// Gives the texts on the page whose contrast with their ground is below 4.5, as WCAG 2 computes it.
(() => {
  const colours = (text) => [...text.matchAll(/rgb\((\d+), (\d+), (\d+)\)/g)].map((match) => match.slice(1).map(Number));
  const luminance = (colour) => {
    const [r, g, b] = colour.map((it) => it / 255).map((it) => (it <= 0.04045 ? it / 12.92 : ((it + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b;
  };
  const grounds = (element) => {
    const style = getComputedStyle(element);
    const own = colours(style.backgroundColor + (element.matches('.tile') ? style.backgroundImage : ''));
    return own.length ? own : grounds(element.parentElement);
  };
  const hasText = (element) => [...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
  const isFaint = (element) => grounds(element).some((ground) => {
    const [dark, light] = [ground, colours(getComputedStyle(element).color)[0]].map(luminance).sort((a, b) => a - b);
    return (light + 0.05) / (dark + 0.05) < 4.5;
  });
  return [...document.querySelectorAll('header *, main *')].filter(hasText).filter(isFaint).map((it) => it.textContent);
})()
