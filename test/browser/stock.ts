import { SMALL_GENERATOR } from "../../src/models/catalogue.ts";
import { locate } from "../../src/models/prepare.ts";
import { CHECKING_RECIPES, encoderRecipes, generatorRecipe } from "../../src/models/recipes.ts";
import { modelFiles } from "../../src/node/paths.ts";

const RECIPES = {
  ...encoderRecipes("cpu", "english"),
  ...CHECKING_RECIPES,
  generator: generatorRecipe(SMALL_GENERATOR),
};

/**
 * Gives a page's origin the models as Node converted them, from `address`, but for those named in `without`. This spares
 * a test the half minute of downloading and converting, which `story.spec.ts` goes through.
 */
export async function stockModels(page, address, without = []) {
  const wanted = Object.entries(RECIPES).filter(([name]) => !without.includes(name));
  const paths = await Promise.all(wanted.map(async ([, recipe]) => modelFiles.list((await locate(recipe)).folder)));
  await page.evaluate(
    async ([address, paths]) => {
      for (const path of paths) {
        const parts = ["gainful", ...path.split("/")];
        let folder = await navigator.storage.getDirectory();
        for (const part of parts.slice(0, -1)) folder = await folder.getDirectoryHandle(part, { create: true });
        const file = await folder.getFileHandle(parts.at(-1), { create: true });
        await (await fetch(`${address}/${path}`, { cache: "no-store" })).body.pipeTo(await file.createWritable());
      }
    },
    [address, paths.flat()],
  );
}
