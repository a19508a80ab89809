export function label(item) {
  console.log("labelling", item);
  return `${item.name}: ${item.stock}`;
}
