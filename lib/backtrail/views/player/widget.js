// The entry point in a widget.

export default {
  initialize: ({ model }) => share(model),
  async render({ model, el }) {
    const player = await mount(el, model.get("_show"), model);
    return () => player.close();
  },
};
