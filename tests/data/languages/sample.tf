# Where receipts are kept.
resource "aws_s3_bucket" "receipts" {
  bucket = "${var.zone}-a"
  tags {
    owner = data.aws_user.me.id
  }
}

data "aws_user" "me" {}

variable "zone" {
  type = string
}

locals {
  prefix = module.network.name
}

module "network" {
  source = "./network"
}

output "arn" {
  value = aws_s3_bucket.receipts[0].arn
}

provider "aws" {}
