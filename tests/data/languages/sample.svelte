<script>
  import PriceTag from "./PriceTag.svelte"
  let count = $state(0)
  const ringUp = () => count++
</script>

{#each items as item (item.id)}
  <PriceTag cents={item.cents} onclick={ringUp} />
{/each}
