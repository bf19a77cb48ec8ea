module Shop (total) where

import Data.List (sum)

-- | One thing on a shelf.
data Item = Item { name :: String, price :: Int }

newtype Id = Id Int
type Cart = [Item]

class Priced a where
  cost :: a -> Int

instance Priced Item where
  cost = price

-- | Adds the prices up.
total :: Cart -> Int
total [] = 0
total (x:xs) = price x + rest
  where rest = total xs

main = print (total [])
