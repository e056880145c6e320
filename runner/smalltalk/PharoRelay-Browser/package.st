Package { #name : 'PharoRelay-Browser' }
