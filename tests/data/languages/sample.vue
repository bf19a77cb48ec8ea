<script setup lang="ts">
import { total } from "./cart"

/** Rings up one sale. */
function ringUp(count: number) {
  return total(count)
}
</script>

<template>
  <price-tag v-for="item in items" :cents="total(item)" @click="ringUp" />
</template>
