"""Projects with code inside other files, marked as in resolver_cases.py."""

import json


def notebook(*cells, language="python", outputs=()):
    """As Jupyter saves it. A cell is its code, or else its kind and its text."""
    pairs = [("code", cell) if isinstance(cell, str) else cell for cell in cells]
    listed = [
        {"cell_type": kind, "outputs": list(outputs), "source": text.splitlines(keepends=True)}
        for kind, text in pairs
    ]
    metadata = {"kernelspec": {"language": language}}
    return json.dumps({"cells": listed, "metadata": metadata, "nbformat": 4}, indent=1) + "\n"


CASES = {}

CASES["vue"] = {
    "src/money.ts": """
        export function cents(n: number) { return n * 100 }
        export class Cart { total() { return 1 } }
        export function carts(): Cart[] { return [] }
        export const table = new Map()
    """,
    "src/other.ts": "export class Box { total() {} }\nringUp()\n",
    "src/price-tag.vue": "<template><b>é</b></template>\n",
    "src/Map.vue": """
        <script setup>
        const seen = new Map()
        </script>
        <template>
          <Map v-if="seen" />  <!-- R:Map -->
        </template>
    """,
    "src/Till.vue": """
        <template>
          <p title="cents(1)">é cents(1) <!-- {{ cents(1) }} --></p>
          <p>{{ cents(1) }}</p>  <!-- R:cents -->
          <input :max="{ a: cents(1) > 2 }" disabled>  <!-- R:cents -->
          <button @click="ringUp">go</button>  <!-- R:ringUp -->
          <button v-on:click.stop="a = 1; ringUp(2)" />  <!-- R:ringUp -->
          <li v-for="(cart, at) in carts()">
            {{ cart.total() }}  <!-- R:Cart.total -->
          </li>
          <price-tag #default="{ cents }">  <!-- R:PriceTag -->
            <template v-if="1"><br></template>
            {{ cents(1) }}
          </price-tag>
          <PriceTag :[cents(1)]="1" />  <!-- R:PriceTag R:cents -->
          <code v-pre><i>{{ cents(1) }}</i></code>
          <p :a="`${
            cents(1)  /* R:cents */
          }`" />
        </template>
        <script setup lang="ts" generic="T extends Array<string>">
        import { cents, carts } from "./money"
        import PriceTag from "./price-tag.vue"
        function ringUp(n?: number): number {
          return cents(n!)  // R:cents
        }
        </script>
        <docs>{{ cents(1) }} <PriceTag /></docs>
        <style>a { width: v-bind('cents(1)') }  /* R:cents */ </style>
    """,
    "src/Old.vue": """
        <script>
        import cheap from "./price-tag"
        import Till from "./Till.vue"
        export default { components: { cheap, Till }, methods: { settle() {} } }
        </script>
        <template>
          <cheap @done="settle" />  <!-- R:PriceTag R:settle -->
          <till />  <!-- R:src/Till.vue:Till -->
        </template>
    """,
    "src/Setup.vue": """
        <script>
        const PriceTag = defineAsyncComponent(() => import("./price-tag.vue"))
        export default defineComponent({
          setup() {
            const refund = () => 1
            return { refund }
          },
          methods: {
            undo() {},
            redo() { this.undo() },  // P:undo
          },
        })
        </script>
        <template>
          <PriceTag @click="refund" />  <!-- R:refund R:PriceTag -->
        </template>
    """,
    "src/Global.vue": "<template><price-tag /></template>  <!-- P:PriceTag -->\n",
    "src/wrap/Till.vue": """
        <script setup>import Till from "../Till.vue"</script>
        <template><Till /></template>  <!-- R:src/Till.vue:Till -->
    """,
}

CASES["nuxt"] = {
    "nuxt.config.ts": """
        const flag = /["{]/.test("a")
        export default defineNuxtConfig({
          hooks: { ready() { return { imports: 1 } } },
          alias: { "#money": fileURLToPath(new URL("./lib/money", import.meta.url)) },
          imports: {
            dirs: ["./composables/deep", "~/extra/**"],
            imports: [{ name: "levy", as: "useLevy", from: "~~/lib/money/tax" }],
          },
        })
    """,
    "lib/money/tax.ts": "export function levy() {}\n",
    "app/composables/cart.ts": """
        export function useCart() {
          useDeep()  // R:useDeep
        }
        function hidden() {}
    """,
    "app/composables/deep/a.ts": "export const useDeep = () => 1\n",
    "app/composables/unlisted/a.ts": "export function useUnlisted() {}\n",
    "app/extra/far/down.ts": "export * from '../../inner'\n",
    "app/utils/types.ts": "export interface BaseFormInput {}\n",
    "app/inner.ts": "export function useFar() {}\n",
    "app/utils/to-cents.ts": "export default function convert() {}\n",
    "app/components/base/form/FormInput.vue": "<template><input></template>\n",
    "app/components/base/Button.client.vue": "<template><i /></template>\n",
    "app/pages/index.vue": """
        <script setup>
        import { useUnlisted as listed } from "~/composables/unlisted/a"
        import { levy } from "#money/tax"
        useCart()  // R:app/composables/cart.ts:useCart
        listed()  // R:useUnlisted
        useUnlisted()  // P:useUnlisted
        hidden()  // P:hidden
        levy()  // R:levy
        useLevy()  // R:levy
        useFar()  // R:useFar
        </script>
        <template>
          {{ toCents(1) }}  <!-- R:convert -->
          <BaseFormInput />  <!-- R:FormInput -->
          <lazy-base-button />  <!-- R:Button -->
        </template>
    """,
    "app/menu.ts": """
        import { BaseFormInput, LazyBaseButton as Later } from "#components"
        h(BaseFormInput(1))  // R:FormInput
        h(Later(1))  // R:Button
    """,
    "server/utils/db.ts": "export function useCart() {}\n",
    "server/api/cart.ts": "useCart()  // R:server/utils/db.ts:useCart\n",
}

CASES["nuxt with computed settings"] = {
    "nuxt.config.js": "export default { imports: { autoImport: flag }, components: find() }\n",
    "composables/cart.js": "export function useCart() {}\n",
    "components/Till.vue": "<template><i /></template>\n",
    "components/base/Button.vue": "<template><i /></template>\n",
    "pages/a.vue": "<template><BaseButton /></template>  <!-- P:Button -->\n",
    "app.vue": "<template><Till :a='useCart()' /></template>  <!-- P:Till P:useCart -->\n",
}

CASES["vite"] = {
    "vite.config.js": """
        export default defineConfig(({ mode }) => {
          const unused = { resolve: 1 }
          return { resolve: { alias: { "@": path.resolve(__dirname, "web"), lib: "other-lib" } } }
        })
    """,
    "web/money.js": "export function cents() {}\nexport function euros() {}\n",
    "web/App.vue": """
        <script setup>
        import { cents } from "@/money"
        import { euros } from "~/money"
        cents()  // R:cents
        euros()  // P:euros
        </script>
    """,
}

CASES["svelte"] = {
    "package.json": '{"devDependencies": {"@sveltejs/kit": "2"}}',
    "svelte.config.js": "const all = { kit: { alias: { $ui: 'src/ui' } } }\nexport default all",
    "src/lib/money.ts": """
        export function cents(n) {}
        export function tip(node) {}
        export const format = derived(locale, () => 1)
        export class Cart { total() {} }
        export function carts(): Cart[] { return [] }
    """,
    "src/ui/PriceTag.svelte": """
        <script module>export function reset() {}</script>
        <b>é</b>
    """,
    "src/routes/+page.svelte": """
        <script lang="ts">
          import { cents, carts, tip, format } from "$lib/money"
          import PriceTag, { reset } from "$ui/PriceTag.svelte"
          function ringUp() {
            reset()  // R:reset
          }
        </script>
        <p>Don't call cents(1), {cents("}")} it's {`${1}}`}</p>  <!-- R:cents -->
        <a href="/a/{cents(1)}" use:tip>  <!-- R:cents R:tip -->
        <button on:click={ringUp}>  <!-- R:ringUp -->
        <button onclick={() => a > ringUp()} {...cents(1)}>  <!-- R:ringUp R:cents -->
        {#if a}
        {:else if cents(1)}  <!-- R:cents -->
          {@const a = cents(2)}  <!-- R:cents -->
        {/if}
        {#each carts() as cart, at (cents(at))}  <!-- R:cents -->
          {cart.total()}  <!-- R:Cart.total -->
        {/each}
        {#await load() then cents}{cents(1)}{:catch tip}{tip()}{/await}
        {#snippet row(cents)}{cents(1)}{/snippet}
        <PriceTag let:cents>  <!-- R:PriceTag -->
          {cents(1)}
        </PriceTag>
        {@html cents(1)}  <!-- R:cents -->
        {$format(1)}  <!-- R:format -->
        <style>a { color: cents(1) }</style>
    """,
}

CASES["astro"] = {
    "money.ts": "export function cents(n: number) {}\n",
    "PriceTag.astro": "<b>é</b>\n",
    "page.astro": """
        ---
        import PriceTag from "./PriceTag.astro"
        import { cents } from "./money"
        const all: number[] = [cents(1)]  // R:cents
        ---
        <PriceTag a={cents(1)} b="cents(1)" />  <!-- R:PriceTag R:cents -->
        {all.map((each) => (
          <PriceTag>Don't</PriceTag>  /* R:PriceTag */
        ))}
        <script>cents(1)</script>  <!-- R:cents -->
    """,
}

CASES["html"] = {
    "site/menu.js": "function openMenu() {}\nfunction closeMenu() {}\n",
    "elsewhere.js": "function openMenu() {}\n",
    "site/index.html": """
        <script src="menu.js?v=2"></script>
        <p>é openMenu() <!-- <script>openMenu()</script> --></p>
        <script>openMenu()</script>  <!-- R:site/menu.js:openMenu -->
        <script type="text/template">openMenu()</script>
        <SCRIPT>
          {% if user %}
          function greet() { openMenu({{ user.id }}) }  // R:site/menu.js:openMenu
          {% endif %}
        </SCRIPT>
        <a onclick="greet(); return false">  <!-- R:greet -->
    """,
    "other.html": "<body onload='closeMenu()'>  <!-- P:closeMenu -->\n",
}

CASES["erb"] = {
    "tax.rb": "class Tax\n  def self.levy(n); end\n  def rate; end\nend\n",
    "helper.rb": "module BillHelper\n  def pretty_sum(n); end\nend\n",
    "show.html.erb": """
        <p>é Tax.levy(1) <%% Tax.levy(1) %> <%# Tax.levy(1) %></p>
        <% tax = Tax.new # the default %><%= Tax.levy(1) -%>  R:Tax.levy
        <% [1].each do |n| %>
          <%= pretty_sum(n) %>  P:pretty_sum
          <%= Tax.new.rate %>  R:Tax.rate
        <% end %>
    """,
}

CASES["razor"] = {
    "Shop.csproj": "<Project />",
    "Tax.cs": """
        namespace Shop.Taxes;
        public static class Tax { public static int Levy(int n) => n; }
        public class Ledger { public int Total() => 1; }
    """,
    "Other.cs": "namespace Other; public class Tax { public static int Levy(int n) => n; }",
    "Money.cs": "namespace Shop; public static class Money { public static int Round() => 1; }",
    "_Imports.razor": "@using Shop.Taxes\n",
    "Pages/PriceTag.razor": "<b>é</b>\n",
    "Pages/Bill.razor.cs": "namespace Shop.Pages; partial class Bill { void Behind() { } }",
    "Pages/Bill.razor": """
        @page "/bill"
        @inject Ledger Books
        <p>é Tax.Levy(1) me@Tax.Levy(1) @@Tax.Levy(1) @* @Tax.Levy(1) *@</p>
        <p>@Tax.Levy(1).</p>  R:Tax.cs:Levy
        <p title="@(Tax.Levy(1) > 2)">@Money.Round()</p>  R:Tax.cs:Levy R:Round
        @if (Due() > 0) {  // R:Bill.Due
          var n = Books.Total();  // R:Tax.cs:Total
          <p>Don't { Tax.Levy(1)
            <PriceTag Cents="@Due()" />  R:Pages/PriceTag.razor:PriceTag R:Bill.Due
          </p>
          @:It's @Due()  R:Bill.Due
          if (n < Due()) { <br> }  // R:Bill.Due
        }
        else { Behind(); }  R:Behind
        <a @onclick="() => Due()">  R:Bill.Due
        @code {
          string brace = "}";
          int Due() => Tax.Levy(2);  // R:Tax.cs:Levy
          RenderFragment Row => @<i>@Due()</i>;  // R:Bill.Due
        }
    """,
    # Files that are named like a class, or like each other.
    "Admin/Ledger.razor": "@code { int Total() => 1; }\n",
    "Admin/PriceTag.razor": "@code { int Due() => 1; }\n",
    "Use.cs": """
        using Shop.Taxes;
        class Use { int Sum(Ledger books) => books.Total(); }  // R:Tax.cs:Total
    """,
    "Views/Ledger.cshtml": """
        @using Shop.Taxes
        @model Ledger
        @{ var sum = Model.Total(); }  R:Tax.cs:Total
    """,
}

CASES["notebook"] = {
    "prep.py": "def scrub(rows):\n    return rows\n",
    "other.py": "def scrub(rows):\n    return rows\n",
    "study.ipynb": notebook(
        ("markdown", "Call scrub(rows) first, é."),
        "%matplotlib inline\n!echo scrub(1)\nfrom prep import scrub\nfiles = !ls\nscrub?",
        'def fit(rows):\n    !ls\n    return scrub("é")  # R:prep.py:scrub \n',
        "%%bash\nscrub(1)",
        "%%time\nif files:\n    %cd ..\nfit(1)  # R:fit ",
        "%timeit -n 3 fit(2)  # R:fit ",
    ),
}
