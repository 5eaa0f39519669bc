// The entry point in a widget. Player._ipython_display_ says why models are shared with the page.

export default {
  initialize({ model }) {
    const models = (globalThis.backtrailModels ??= new Map());
    const link = model.get("_link");
    models.set(link, model);
    model.send("arrived"); // not from render, which waits until the cell is scrolled into view
    return () => models.delete(link);
  },
  async render({ model, el }) {
    const player = await mount(el, model.get("_show"), model);
    return () => player.close();
  },
};
